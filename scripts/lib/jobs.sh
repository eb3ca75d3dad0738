# shellcheck shell=bash
# How many build jobs the machine, or the container, has room for.

# cgroup_folders CONTROLLER ROOT prints the folders of this process's cgroups and of their ancestors,
# in cgroup v1 or v2. In a container, the top of a mount ($4) is often the container's own cgroup.
cgroup_folders() {
  [[ -r $2/proc/self/cgroup ]] || return 0
  awk -v controller=",$1," -v root="$2" '
    function closed(path) { return path == "/" ? path : path "/" }
    FILENAME ~ /cgroup$/ {
      split($0, field, ":")
      sub(/^[^:]*:[^:]*:/, "")
      if (field[2] == "") own["cgroup2"] = closed($0)
      if (index("," field[2] ",", controller)) own["cgroup"] = closed($0)
      next
    }
    { type = $(NF - 2) }
    (type == "cgroup2" || index("," $NF ",", controller)) && index(own[type], closed($4)) == 1 {
      below = substr(own[type], length(closed($4)) + 1)
      do print root $5 "/" below; while (sub(/[^\/]*\/$/, "", below))
    }' "$2/proc/self/cgroup" "$2/proc/self/mountinfo"
}

# One job for each core that we may run on and have the quota for, but no more than fit in memory:
# the largest file needs about 1.5 GB. /proc and /sys are looked for under $BOIDS_SYSTEM_ROOT.
job_count() {
  local system=${BOIDS_SYSTEM_ROOT:-} job_kb=1500000 folder quota period bytes
  {
    env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc
    awk -v job="$job_kb" '/^MemTotal/ { print int($2 / job) }' "$system/proc/meminfo" 2>/dev/null || true
    cgroup_folders cpu "$system" | while read -r folder; do
      read -r quota period < <(cat "$folder"/cpu.{max,cfs_quota_us,cfs_period_us} 2>/dev/null | xargs)
      if [[ $quota == [0-9]* && $period == [1-9]* ]]; then echo $(((quota + period - 1) / period)); fi
    done
    cgroup_folders memory "$system" | while read -r folder; do
      while read -r bytes; do
        if [[ $bytes == [0-9]* ]]; then echo $((bytes / 1024 / job_kb)); fi
      done < <(cat "$folder"/memory.{max,high,limit_in_bytes} 2>/dev/null)
    done
  } | sort -n | awk 'NR == 1 { print ($1 < 1 ? 1 : $1) }'
}
