# One worker for each GPU. docs/deploy.md shows how to fill in the image and make the Secret.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: tripfleet
spec:
  # There is no `replicas`, so that applying this again keeps what `kubectl scale` set.
  strategy:
    rollingUpdate:
      maxSurge: 0 # A new pod may have no GPU until an old one has gone.
      maxUnavailable: 25%
  selector:
    matchLabels:
      app.kubernetes.io/name: tripfleet-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tripfleet-worker
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 10
      tolerations:
        - key: nvidia.com/gpu
          operator: Exists
          effect: NoSchedule
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: IMAGE
          command:
            - tripfleet
            - worker
            - --join-file=/secrets/worker.join
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            limits:
              memory: 4Gi
              nvidia.com/gpu: 1
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: join
              mountPath: /secrets
              readOnly: true
      volumes:
        - name: join
          secret:
            secretName: worker-join
            defaultMode: 0440
