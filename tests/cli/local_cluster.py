"""A Ray cluster on loopback, as a script: `python local_cluster.py`, with `environment()` set.

It prints its address once two nodes are up. Each line of input adds a node that claims that many
GPUs, and the end of input stops the processes that it started.
"""

import os
import secrets
import sys
from unittest import mock


def environment(folder):
    """For the cluster and for its clients."""
    return {name: value for name, value in os.environ.items() if not name.startswith("RAY_")} | {
        # Without this, Ray swaps 127.0.0.1 for the address from which it would reach 8.8.8.8.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_TMPDIR": folder,
    }


def serve():
    assert os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] == "0"
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    node = {"node_ip_address": "127.0.0.1", "resources": {"TPU": 0}, "include_dashboard": False}
    # With the dashboard and the statistics both off, Ray's API server still asks the clouds'
    # metadata services where it is, and reports that statistics are off. So it is never started.
    with mock.patch.object(Node, "start_api_server"):
        head = node | {"no_monitor": True, "include_log_monitor": False}
        cluster = Cluster(initialize_head=True, head_node_args=head)
        try:
            cluster.add_node(**node)
            print(cluster.address, flush=True)
            for line in sys.stdin:
                cluster.add_node(**node, num_gpus=int(line))
                print("added", flush=True)
        finally:
            cluster.shutdown()


if __name__ == "__main__":
    serve()
