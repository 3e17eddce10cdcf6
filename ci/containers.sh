#!/usr/bin/env bash
# Checks with real containers that none outlives a crash, a timeout or Ctrl-C.
# It needs Debian's `podman`, `runc` and `busybox-static`, or their like.
# The image is made here, and all that podman stores is in a temporary folder.

# shellcheck source=ci/lib.sh
source "$(dirname "$0")/lib.sh"

for tool in podman runc busybox; do
  command -v $tool >/dev/null || die "$tool is not installed"
done
build_orchestrator debug
work=$(mktemp -d)
cd "$work"
mkdir -p bin image/bin image/www/cgi-bin vectors
cat >bin/podman <<END
#!/bin/sh
exec $(command -v podman) --root $work/store --runroot $work/run --tmpdir $work/tmp \\
  --runtime runc --storage-driver vfs --cgroup-manager cgroupfs --events-backend none "\$@"
END
chmod +x bin/podman
PATH=$work/bin:$PATH
trap 'podman rm --all --force --time 0 >/dev/null; rm -rf "$work"' EXIT

# An adapter whose methods are `one`, `exit` and `hang`. Under httpd it answers one request.
cp "$(command -v busybox)" image/bin/
for applet in sh sleep httpd; do ln -s busybox "image/bin/$applet"; done
cat >image/www/cgi-bin/adapter <<'END'
#!/bin/sh
[ -z "$REQUEST_METHOD" ] || printf 'Content-Type: application/json\r\n\r\n'
while read -r line || [ -n "$line" ]; do
  id=${line#*\"id\":} result='{"output":1}'
  case $line in
    *'"initialize"'*) result='{"protocol":1}' ;;
    *'"exit"'*) exit 3 ;;
    *'"hang"'*) sleep 600 ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":${id%%,*},\"result\":$result}"
done
END
chmod +x image/www/cgi-bin/adapter
tar -C image -c . | podman import --quiet - localhost/adapter >/dev/null

case_of() { echo "{\"id\": \"$1\", \"method\": \"$2\", \"input\": 0, \"expected\": 1}"; }
echo "{\"vectors\": [$(case_of a one), $(case_of b exit), $(case_of c hang), $(case_of d one)]}" >vectors/t.json

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
# By default podman asks for higher limits than some machines grant.
run='"podman", "run", "--rm", "--pull=never", "--ulimit=nofile=1024:1024",
  "--ulimit=nproc=4096:4096", "--name", "{process}"'
stop='stop = ["podman", "rm", "--force", "--time", "0", "{process}"]'
cat >Config.toml <<END
[[implementation]]
id = "piped"
command = [$run, "--network=none", "-i", "localhost/adapter", "/www/cgi-bin/adapter"]
$stop

[[implementation]]
id = "served"
url = "http://127.0.0.1:$port/cgi-bin/adapter"
command = [$run, "--network=host", "localhost/adapter", "/bin/httpd", "-f", "-h", "/www", "-p", "127.0.0.1:$port"]
$stop

[[implementation]]
id = "unstopped"
command = [${run%, \"--name*}, "--network=none", "-i", "localhost/adapter", "/www/cgi-bin/adapter"]

[[suite]]
id = "hasty"
timeout = "3s"

[[suite]]
id = "patient"
timeout = "10m"
END

left() { podman ps --all --quiet | wc -l; }

faults() {
  orchestrator --suite hasty --impl "$1" --json >report.json 2>log || true
  python3 - "$1" <<'END' || die "$(cat log)"
import json, sys
report = json.load(open("report.json"))
statuses = [result["implementations"][sys.argv[1]]["status"] for result in report["results"]]
sys.exit(statuses != ["passed", "crashed", "timeout", "passed"] or bool(report["faults"]))
END
}

is_hanging() { podman ps --quiet | xargs -r -n1 podman top 2>/dev/null | grep 'sleep 600' >/dev/null; }

interrupt() {
  orchestrator --suite patient --impl "$1" --filter t/c >log 2>&1 &
  local pid=$!
  until is_hanging; do
    kill -0 $pid || die "$(cat log)"
    sleep 1
  done
  kill -INT $pid
  wait $pid || true
}

for id in piped served; do
  for trial in faults interrupt; do
    stage "$id: $trial" $trial $id
    (($(left) == 0)) || die "a container of $id is left"
  done
done
# Otherwise the checks above would say nothing about `stop`.
stage "without stop" interrupt unstopped
(($(left) > 0)) || die "no container is left even without \`stop\`"
echo "No container was left, except without \`stop\`."
