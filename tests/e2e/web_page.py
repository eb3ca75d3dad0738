"""Uses the web page in real Chromium, and judges by boidsctl and by the canvas's pixels.

Usage: web_page.py TEST LINK BOIDSCTL_COMMAND...
"""
import json
import os
import shutil
import signal
import subprocess
import sys
import time

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.chrome.service import Service

test, link, *boidsctl = sys.argv[1:]
options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "no-proxy-server",
             "disable-background-networking", "disable-component-update", "disable-sync",
             "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "window-size=1200,800",
             *["no-sandbox"] * (os.geteuid() == 0)]:
    options.add_argument(f"--{flag}")
browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def ctl(*words):
    return json.loads(subprocess.check_output([*boidsctl, "--json", *words]))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, text_of("body")
        time.sleep(0.05)


def find(selector):
    return browser.find_element("css selector", selector)


def text_of(selector):
    return find(selector).text


def drag(selector, pixels, kind="mouse", way=(1, 0)):
    actions = ActionBuilder(browser, mouse=PointerInput(kind, kind), duration=60)
    actions.pointer_action.move_to(find(selector)).pointer_down()
    for _ in range(5 if pixels else 0):
        actions.pointer_action.move_by(*(pixels // 5 * each for each in way))
    actions.pointer_action.pointer_up()
    actions.perform()


def shows(condition):
    """Whether a pixel near the middle of the canvas meets a condition on r, g and b."""
    return browser.execute_script(f"""
        const {{ width, height }} = world;
        const pen = world.getContext("2d");
        const {{ data }} = pen.getImageData(width / 2 - 20, height / 2 - 20, 40, 40);
        return data.some((r, i) => {{ const [g, b] = data.slice(i + 1, i + 3);
                                     return i % 4 == 0 && {condition}; }});""")


def plays():
    ctl("reset", "--paused", "--set", "count=0")
    browser.get(link)
    wait_for(lambda: "0 boids" in text_of("#counts"))
    assert not shows("g > 120")
    for kind in ("mouse", "touch"):
        before = ctl("status")["boids"]
        drag("#world", 150, kind)
        wait_for(lambda: ctl("status")["boids"] > before + 10)
    ctl("pause")
    ctl("reset", "--set", "count=0", "--paused")
    drag("#world", 150)
    wait_for(lambda: f"spawned {ctl('status')['boids']} boids" in text_of("#feed"))
    drag("#world", 0)
    wait_for(lambda: shows("g > 120"))
    ctl("set", "colour=#ff00ff")
    wait_for(lambda: shows("r == 255 && g == 0 && b == 255"))

    find("#tool-predator").click()
    drag("#world", 0, "touch")
    wait_for(lambda: shows("r == 255 && g == 64 && b == 72"))
    [predator] = ctl("predator", "list")
    assert abs(predator["x"] - 300) < 3 and abs(predator["y"] - 300) < 3, predator
    before = ctl("get")["max_speed"]
    browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = 1")
    browser.execute_script("arguments[0].scrollIntoView()", find("[name=max_speed]"))
    drag("[name=max_speed]", 50)
    wait_for(lambda: ctl("get")["max_speed"] > before)
    ctl("set", "max_speed=2.5")
    wait_for(lambda: find("[name=max_speed]").get_property("value") == "2.5")
    browser.execute_script("arguments[0].scrollIntoView(false)", find("[name=max_speed]"))
    drag("[name=max_speed]", 100, "touch", (0, -1))
    time.sleep(0.5)
    assert ctl("get")["max_speed"] == 2.5, "a finger that scrolls the panel changes no rule"
    assert find("[name=max_speed]").get_property("value") == "2.5"
    drag("[name=max_speed]", 50, "touch")
    wait_for(lambda: ctl("get")["max_speed"] != 2.5)

    name = "<img src=x onerror=alert(1)><b>&amp;"
    with subprocess.Popen([*boidsctl, "--name", name, "watch"], stdout=subprocess.DEVNULL) as other:
        try:
            wait_for(lambda: name in text_of("#members") and name in text_of("#feed"))
            assert not browser.find_elements("css selector", "img, main b")
        finally:
            other.terminate()

    # A world with depth is shown from above, and a tool acts at mid-depth.
    ctl("reset", "classic", "--paused", "--set", "count=0", "--set", "world.depth=200")
    wait_for(lambda: not shows("(g > 120 || r == 255)"))
    ctl("spawn", "1", "--at", "300,300,190")
    wait_for(lambda: shows("g > 120"))
    drag("#world", 0)
    wait_for(lambda: [each["z"] for each in ctl("predator", "list")] == [100])

    # Every snapshot of boids that wrap, die and are born must pass the decoder's check.
    ctl("reset", "two-species", "--set", "count=500", "--set", "world.edges=wrap", "--set",
        "lifetime.ticks=40", "--set", "lifetime.spread=40", "--set", "lifetime.replace=true")
    wait_for(lambda: ctl("status")["tick"] > 100)
    ctl("set", "world.depth=300")
    deep_from = ctl("status")["tick"]
    wait_for(lambda: ctl("status")["tick"] > deep_from + 60)
    ctl("lock", "all")
    wait_for(lambda: not find("#tool-boids").is_enabled() and "locked" in text_of("#banner"))
    assert not browser.get_log("browser")

    ctl("token", "revoke", link)
    browser.refresh()
    wait_for(lambda: "(you)" in text_of("#members"))
    browser.get(link.partition("#")[0])
    wait_for(lambda: "(you)" in text_of("#members"))
    browser.get(link.partition("#")[0] + "#wrong")
    wait_for(lambda: "the token is wrong" in text_of("body"))
    find("#code").send_keys(ctl("invite", "--short")["token"] + "\n")
    wait_for(lambda: ctl("status")["members"] == 1)


def opens(address, session):
    browser.get("about:blank")
    browser.get(address)
    wait_for(lambda: "(you)" in text_of("#members"))
    assert text_of("#title").split()[0] == session, address


def opens_main():
    opens(link, "main")


def lives_under_a_path():
    server, _, other_invite = link.partition(" ")
    opens(ctl("invite")["web_link"], "main")
    opens(other_invite, "main")
    for address in (server, server + "/", server + "/main"):
        opens(address, "main")
    for session in ("class", "flock"):
        opens(ctl("--session", session, "invite")["web_link"], session)


def follows_its_session():
    address, _, owner = link.partition(" ")
    browser.get(address)
    wait_for(lambda: "50 boids" in text_of("#counts"))
    os.kill(int(owner), signal.SIGKILL)
    ctl("spawn", "7")
    wait_for(lambda: "57 boids" in text_of("#counts"))


try:
    globals()[test]()
finally:
    browser.quit()
