# A pod with the fields of k8s/api/protobufschema.cpp, less two that the test adds. Its spec is also the Job's template.
metadata:
  labels: {team: vision, empty: ""}
  annotations: {note: "Tabs\t, \"quotes\", a back\\slash, \u0001 and 雪"}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 100000
  nodeSelector: {pool: none}
  tolerations: [{key: pool, operator: Equal, value: vision, effect: NoSchedule}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a, b]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [other]}]
  schedulingGates: [{name: example.org/held}]
  resourceClaims: [{resourceClaimName: gpus}]
  resources: {requests: {cpu: "8"}}
  volumes: [{}, {persistentVolumeClaim: {claimName: data}}]
  initContainers: [{name: side, image: side, restartPolicy: Always}]
  containers:
  - name: main
    image: main
    command: [sh, "", -c]
    args: [echo]
    workingDir: /work
    ports: [{containerPort: 8888}, {containerPort: 6006}]
    resources: {limits: {nvidia.com/gpu: "2", memory: 1536Mi}, requests: {cpu: 500m}}
status:
  phase: Failed
  reason: Evicted
  message: The node was low on memory.
  nominatedNodeName: other
  startTime: "2026-01-05T09:00:00Z"
  conditions:
  - {type: DisruptionTarget, status: "True", reason: EvictionByEvictionAPI, message: Drained., lastTransitionTime: "2026-01-05T10:00:00Z"}
  initContainerStatuses: [{name: side, state: {running: {startedAt: "2026-01-05T09:00:01Z"}}}]
  containerStatuses:
  - name: main
    restartCount: 300
    state: {waiting: {reason: CrashLoopBackOff, message: Waiting.}}
    lastState: {terminated: {exitCode: -1, reason: Error, message: Last words., finishedAt: "2026-01-05T09:30:00Z"}}
