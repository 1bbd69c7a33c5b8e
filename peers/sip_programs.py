"""baresip, Kamailio and SIPp, in a network that has only loopback, since baresip binds its audio to every address."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness import Trial
from install import SetupError, cached, require_programs, run_installer
from sip_sound import write_wav

PACKAGES = ["baresip-core", "kamailio", "sip-tester", "iproute2"]
PASSWORD = "tangerine-4471"
KAMAILIO_ROUTES = """
request_route {
  if (has_totag()) {
    if (loose_route()) { xlog("L_ERR", "relayed $rm over $proto\\n"); t_relay(); }
    exit;
  }
  if (!pv_proxy_authenticate("pbx.test", "PASSWORD", "0")) { proxy_challenge("pbx.test", "1"); exit; }
  xlog("L_ERR", "authenticated $au over $proto\\n");
  consume_credentials();
  remove_hf("Route");
  record_route();
  $ru = "AGENT";
  t_relay();
}
""".replace("PASSWORD", PASSWORD)


def unpack(folder: Path) -> None:
    """Installing Kamailio would start it as a service, so the packages are only unpacked, with any that they lack."""
    require_programs("apt-get", "dpkg")
    if os.geteuid() == 0:
        run_installer("apt-get", "update", "-qq")
    plan = ["apt-get", "install", "--simulate", "--no-install-recommends", *PACKAGES]
    steps = subprocess.run(plan, capture_output=True, text=True, check=False).stdout.splitlines()
    lacking = {step.split()[1] for step in steps if step.startswith("Inst ")}
    folder.mkdir()
    run_installer("env", "--chdir", folder, "apt-get", "download", *sorted(lacking.union(PACKAGES)))
    for package in folder.glob("*.deb"):
        run_installer("dpkg", "--extract", package, folder)
        package.unlink()


@dataclass
class Network:
    """`enter` runs the command that follows it inside."""

    trial: Trial
    root: Path
    env: dict[str, str]
    pid: int
    enter: list[str]

    def tester(self, name: str, **variables: str) -> Trial:
        """A trial whose tester runs inside, with these variables."""
        script = self.trial.folder / f"{name}.sh"
        command = [*self.enter, "env", *(f"{key}={value}" for key, value in variables.items()), str(self.trial.binary)]
        script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        script.chmod(0o700)
        return replace(self.trial, binary=script)

    def is_listening(self, port: int) -> bool:
        return f":{port:04X} " in Path(f"/proc/{self.pid}/net/udp").read_text()

    def server(self, folder: Path, port: int, *command: str | Path) -> AbstractContextManager[None]:
        own = replace(self.trial, folder=folder)
        return own.server([*self.enter, *command], self.env, lambda: self.is_listening(port))

    def baresip(
        self, folder: Path, port: int, codec: str, sound: Sequence[int], *flags: str
    ) -> AbstractContextManager[None]:
        """It answers at once, plays `sound` and records what it hears."""
        folder.mkdir()
        write_wav(folder / "sound.wav", sound)
        (folder / "accounts").write_text(f"<sip:agent@127.0.0.1>;regint=0;answermode=auto;audio_codecs={codec}\n")
        settings = [f"sip_listen 127.0.0.1:{port}", "net_interface 127.0.0.1", f"snd_path {folder}"]
        settings += ["audio_source aufile,sound.wav", "audio_player aubridge,x"]
        settings += [f"module_path {self.root}/usr/lib/baresip/modules"]
        settings += [f"module {name}.so" for name in ("g711", "aufile", "aubridge", "sndfile")]
        (folder / "config").write_text("\n".join([*settings, "module_tmp account.so", "module_app menu.so", ""]))
        return self.server(folder, port, "baresip", "-4", "-f", folder, *flags)

    def kamailio(self, folder: Path, port: int, agent: str) -> AbstractContextManager[None]:
        """It relays every call that knows the password to `agent`, and stays in its path."""
        folder.mkdir()
        settings = [f"listen={transport}:127.0.0.1:{port}" for transport in ("udp", "tcp")]
        settings += ["auto_aliases=no", "children=1", f'mpath="{next(self.root.glob("usr/lib/*/kamailio/modules"))}"']
        settings += [
            f'loadmodule "{name}.so"' for name in ("tm", "sl", "rr", "pv", "textops", "siputils", "auth", "xlog")
        ]
        (folder / "kamailio.cfg").write_text("\n".join([*settings, KAMAILIO_ROUTES.replace("AGENT", agent)]))
        return self.server(folder, port, "kamailio", "-f", folder / "kamailio.cfg", "-DD", "-E", "-Y", folder)

    @contextmanager
    def sipp(self, folder: Path, port: int, *flags: str) -> Iterator[subprocess.Popen[str]]:
        """It holds one call, and exits with 0 only if that went as its scenario says."""
        folder.mkdir()
        command = ["sipp", *flags, "-i", "127.0.0.1", "-p", str(port), "-m", "1", "-nostdin", "-timeout", "90s"]
        with subprocess.Popen(
            [*self.enter, *command],
            cwd=folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()


@contextmanager
def loopback_only(trial: Trial) -> Iterator[Network]:
    require_programs("unshare", "nsenter")
    root = cached("sip", unpack)
    env = {
        "HOME": str(trial.folder),
        "PATH": os.pathsep.join([*(f"{root}/{it}" for it in ("usr/bin", "usr/sbin", "bin")), os.environ["PATH"]]),
        "LD_LIBRARY_PATH": os.pathsep.join(
            str(it)
            for pattern in ("usr/lib", "usr/lib/*-gnu", "lib/*-gnu", "usr/lib/*/kamailio")
            for it in root.glob(pattern)
        ),
    }
    is_root = os.geteuid() == 0
    holder = [
        "unshare",
        "--net",
        *([] if is_root else ["--map-root-user"]),
        "sh",
        "-c",
        "ip link set lo up && echo up && cat",
    ]
    # It lasts until its input is closed.
    with subprocess.Popen(holder, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        if not (process.stdout and process.stdout.readline()):
            raise SetupError("A network namespace is needed: run as root, or allow unprivileged user namespaces.")
        enter = [
            "nsenter",
            f"--target={process.pid}",
            "--net",
            *([] if is_root else ["--user", "--preserve-credentials"]),
        ]
        yield Network(trial, root, env, process.pid, enter)
