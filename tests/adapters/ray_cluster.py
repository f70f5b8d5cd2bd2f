"""A Ray head and two worker nodes on loopback, for test_ray_tournament.py, which isolates it.

It prints the head's address. Each line of input kills a node and starts another; the input's end stops all.
"""

import os
import socket
import sys

# Before Ray is imported. The second makes it take loopback, not the address that routes to a DNS server.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

from ray._private.node import Node
from ray._private.ray_constants import ENABLE_RAY_CLUSTER
from ray.cluster_utils import Cluster

NODE = {
    "node_ip_address": "127.0.0.1",
    "num_gpus": 0,
    "resources": {"TPU": 0},  # a TPU's kind is asked of the cloud's metadata service
    "object_store_memory": 80 * 2**20,
}

if [name for _, name in socket.if_nameindex()] != ["lo"]:
    sys.exit("This runs only in a network namespace that has nothing but loopback.")
assert not ENABLE_RAY_CLUSTER

# Even with the dashboard and usage statistics off, this process queries cloud metadata addresses, and no
# setting stops it. Tasks do not need it, so it is never started.
assert callable(Node.start_api_server)
Node.start_api_server = lambda *arguments, **options: None

cluster = Cluster()
cluster.add_node(num_cpus=0, include_dashboard=False, no_monitor=True, **NODE)
nodes = [cluster.add_node(num_cpus=1, include_log_monitor=False, **NODE) for _ in range(2)]
print(cluster.address, flush=True)
for _ in sys.stdin:
    cluster.remove_node(nodes.pop(0), allow_graceful=False)
    nodes.append(cluster.add_node(num_cpus=1, **NODE))
    print("replaced", flush=True)
cluster.shutdown()
