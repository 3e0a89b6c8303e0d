"""The manual's Kubernetes commands against a real API server. The test plays the kubelet."""

import base64
import contextlib
import json
import re
import secrets
import shlex
import shutil
import socket

from harness import wait_for
from recipes import RecipeCase, documented, needs, on_loopback


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [free.getsockname()[1] for free in sockets]


@needs("kube-apiserver", "kubectl", "etcd", "openssl")
class KubernetesTest(RecipeCase):
    def start_api_server(self):
        store, peer, api, self.port = free_ports(4)
        token = secrets.token_hex(16)
        (self.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        cluster = {
            "server": f"https://127.0.0.1:{api}",
            "certificate-authority": "certs/apiserver.crt",
        }
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (self.folder / "kubeconfig").write_text(json.dumps(config))
        self.rig.environment["KUBECONFIG"] = str(self.folder / "kubeconfig")
        self.shell(
            f"etcd --unsafe-no-fsync --listen-peer-urls http://127.0.0.1:{peer}"
            f" --{{listen,advertise}}-client-urls=http://127.0.0.1:{store}"
        )
        server = self.shell(
            "openssl ecparam -name prime256v1 -genkey -noout -out accounts.key\n"
            f"kube-apiserver --etcd-servers http://127.0.0.1:{store} --secure-port {api}"
            " --{bind,advertise}-address=127.0.0.1 --endpoint-reconciler-type none --cert-dir certs"
            " --token-auth-file tokens.csv --authorization-mode RBAC"
            " --service-account-{key,signing-key}-file=accounts.key --service-account-issuer test"
            " --service-cluster-ip-range 10.0.0.0/24"
        )

        def ready():
            self.assertIsNone(server.popen.poll(), server.stderr())
            return self.shell("sleep 0.5; kubectl get --raw /readyz").wait() == 0

        wait_for(ready, "the API server")

    def get(self, name):
        command = f"kubectl -n tripfleet get {name} -o json --ignore-not-found"
        return json.loads(self.succeeds(self.shell(command)) or "null")

    def admit(self, pod_spec):
        """Pod security is enforced on pods, and no controller is here to make them."""
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": pod_spec}
        (self.folder / "pod.json").write_text(json.dumps(pod))
        return self.shell("kubectl -n tripfleet create --dry-run=server -f pod.json")

    def run_in(self, container, command):
        """Runs a command with the container's variables, and its mounts in the scratch folder."""
        words = [f"{entry['name']}={entry['value']}" for entry in container.get("env", [])]
        line = shlex.join(["exec", "env", *words, *command])
        mounts = "|".join(mount["mountPath"] for mount in container["volumeMounts"])
        line = re.sub(rf"=({mounts})\b", rf"={self.folder}\1", line)
        line = line.replace("coordinator.tripfleet.svc", "127.0.0.1")
        return self.shell(on_loopback(line, self.port))

    def test_manifests_are_accepted_and_make_a_fleet(self):
        self.start_api_server()
        self.mock(
            "kubectl",
            "case ${3:-} in rollout) until [[ -e ready ]]; do sleep 0.1; done ;;\n"
            'exec) shift 5; XDG_STATE_HOME=$PWD/data exec "${@/#\\/data/data}" ;;\n'
            f'*) exec {shutil.which("kubectl")} --warnings-as-errors "$@" ;; esac',
        )
        install = self.shell(documented("kubectl apply"), image="registry.example/tripfleet:1")
        wait_for(
            lambda: "statefulset" in install.stdout() or install.popen.poll() is not None,
            "the coordinator's manifest",
        )
        self.assertIsNone(install.popen.poll(), install.stderr())

        coordinator_pod = self.get("statefulset/coordinator")["spec"]["template"]["spec"]
        (coordinator,) = coordinator_pod["containers"]
        probes = [
            coordinator[f"{kind}Probe"]["exec"]["command"]
            for kind in ("startup", "readiness", "liveness")
        ]
        server = self.run_in(coordinator, coordinator["command"])
        wait_for(lambda: self.run_in(coordinator, probes[0]).wait() == 0, "the startup probe")
        for probe in probes:
            self.succeeds(self.run_in(coordinator, probe))
        (self.folder / "ready").touch()
        self.succeeds(install)

        deployment = self.get("deployment/worker")["spec"]
        self.assertEqual(deployment["replicas"], 8)
        worker_pod = deployment["template"]["spec"]
        (worker,) = worker_pod["containers"]
        self.assertEqual(worker["resources"]["limits"]["nvidia.com/gpu"], "1")
        secret = self.get(f"secret/{worker_pod['volumes'][0]['secret']['secretName']}")
        mount = self.folder / worker["volumeMounts"][0]["mountPath"].lstrip("/")
        mount.mkdir()
        for name, data in secret["data"].items():
            (mount / name).write_bytes(base64.b64decode(data))
        self.run_in(worker, worker["command"])
        found = self.succeeds(self.shell(documented("--replicas 0").replace("Tokyo", "Tok")))
        self.assertRegex(found, r"◆\S*Tok\S* #")
        self.assertEqual(self.get("deployment/worker")["spec"]["replicas"], 0)

        server.kill()
        for probe in probes[1:]:
            self.assertNotEqual(self.run_in(coordinator, probe).wait(), 0)

        self.succeeds(self.shell("kubectl -n tripfleet create serviceaccount default"))
        coordinator_pod["volumes"].append(
            {"name": "data", "persistentVolumeClaim": {"claimName": "data-coordinator-0"}}
        )
        self.succeeds(self.admit(coordinator_pod))
        self.succeeds(self.admit(worker_pod))
        as_root = self.admit(worker_pod | {"securityContext": {"runAsUser": 0}})
        self.assertNotEqual(as_root.wait(), 0)
        self.assertIn("violates PodSecurity", as_root.stderr())
