apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# With no cgroups to read, the kubelet would try to resize every container that has limits, and crash.
featureGates: {KubeletInUserNamespace: true, InPlacePodVerticalScaling: false}
authentication: {x509: {clientCAFile: /run/gpuperch/state/pki/ca.crt}}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
# The images cannot be pulled again, and a full disk is no reason to evict a demo.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
clusterDNS: [10.88.0.1]
clusterDomain: cluster.local
resolvConf: ""
volumePluginDir: /run/flex
