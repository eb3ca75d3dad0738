"""Exports some flights, opens each with OpenUSD, and compares it with `recording csv`."""
import subprocess
import tempfile

import numpy as np
from pxr import Usd, UsdGeom, UsdValidation

FLIGHTS = {
    "words": ["--ticks", "600", "--at", "300-400:colour=#ffb000"],
    "starlings": ["--ticks", "200", "--set", "count=2000"],
    "ecosystem": ["--ticks", "300"],
    "epidemic": ["--ticks", "300"],
}


def light_of(text):
    levels = np.array([int(text[i:i + 2], 16) for i in (1, 3, 5)]) / 255
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def compare(instancer, time, rows):
    def of(name):
        return rows[name] if name in rows.dtype.names else np.zeros(len(rows))

    assert list(instancer.GetIdsAttr().Get(time)) == list(rows["id"])
    matrices = np.array(instancer.ComputeInstanceTransformsAtTime(time, time))
    places = np.stack([of("x"), of("y"), of("z")], axis=1).astype(np.float32)
    assert np.array_equal(np.array(instancer.GetPositionsAttr().Get(time)), places)
    assert np.allclose(matrices[:, 3, :3], places, atol=1e-4)
    velocities = np.stack([of("vx"), of("vy"), of("vz")], axis=1)
    lengths = np.linalg.norm(matrices[:, 0, :3], axis=1) * np.linalg.norm(velocities, axis=1)
    cosines = (matrices[:, 0, :3] * velocities).sum(axis=1)[lengths > 0] / lengths[lengths > 0]
    assert cosines.min() > 0.999, "each bird points where it flies"
    colours = np.array(UsdGeom.PrimvarsAPI(instancer).GetPrimvar("displayColor").Get(time))
    assert len(colours) == len(rows)
    if "colour" in rows.dtype.names:
        assert np.allclose(colours, [light_of(each) for each in rows["colour"]], atol=1e-4)


def check(scenario, flags, folder):
    def run(*command):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    run("boids-server", "simulate", "--scenario", scenario, "--record", "a.boids", *flags)
    for verb, name in [("csv", "a.csv"), ("usd", f"{scenario}.usda")]:
        run("boidsctl", "recording", verb, "a.boids", name, "--start", "1", "--every", "7")
    table = np.genfromtxt(f"{folder}/a.csv", delimiter=",", names=True, dtype=None,
                          encoding="utf-8", comments=None)
    stage = Usd.Stage.Open(f"{folder}/{scenario}.usda")
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    faults = UsdValidation.ValidationContext(validators).Validate(stage)
    assert not faults, [each.GetMessage() for each in faults]
    [instancer] = [UsdGeom.PointInstancer(prim) for prim in stage.Traverse()
                   if prim.IsA(UsdGeom.PointInstancer)]
    for path in instancer.GetPrototypesRel().GetTargets():
        bird = UsdGeom.Mesh(stage.GetPrimAtPath(path))
        is_valid, reason = UsdGeom.Mesh.ValidateTopology(
            bird.GetFaceVertexIndicesAttr().Get(), bird.GetFaceVertexCountsAttr().Get(),
            len(bird.GetPointsAttr().Get()))
        assert is_valid, reason
    ticks = sorted(set(table["tick"].tolist()))
    assert instancer.GetPositionsAttr().GetTimeSamples() == ticks
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (ticks[0], ticks[-1])
    for tick in ticks:
        compare(instancer, Usd.TimeCode(tick), table[table["tick"] == tick])
    print(f"{scenario}: {len(table)} boids in {len(ticks)} samples agree")


with tempfile.TemporaryDirectory() as temporary:
    for flight in FLIGHTS.items():
        check(*flight, temporary)
