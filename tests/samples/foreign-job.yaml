# A job with much that the wizard has no field for.
apiVersion: batch/v1
kind: Job
metadata:
  name: foreign
  labels: {app.kubernetes.io/name: research-suite}
spec:
  suspend: true
  completionMode: Indexed
  completions: 3
  backoffLimitPerIndex: 2
  template:
    spec:
      restartPolicy: Never
      hostAliases: [{ip: 10.0.0.9, hostnames: [registry.example]}]
      tolerations: [{key: spot, operator: Exists}]
      initContainers:
        - {name: fetch, image: "gpuperch.local/busybox:1", command: ["true"], volumeMounts: [{name: volume-0, mountPath: /out}]}
      containers:
        - name: trainer
          image: gpuperch.local/busybox:1
          command: [sh, -c]
          args: ["echo $$HOME $(LR)"]
          env:
            - {name: LR, value: "3e-4"}
            - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          resources: {limits: {nvidia.com/gpu: 1}, requests: {nvidia.com/gpu: 1, cpu: 100m}}
          livenessProbe: {exec: {command: ["true"]}}
          volumeMounts:
            - {name: volume-0, mountPath: /scratch}
            - {name: data, mountPath: /data, subPath: sets, readOnly: true}
        - {name: monitor, image: "gpuperch.local/busybox:1", command: ["true"]}
      volumes:
        - {name: volume-0, emptyDir: {}}
        - {name: data, hostPath: {path: /mnt/nfs_share}}
