# The coordinator and its volume. docs/deploy.md shows how to fill in the image.
apiVersion: v1
kind: Service
metadata:
  name: coordinator
  namespace: tripfleet
spec:
  selector:
    app.kubernetes.io/name: tripfleet-coordinator
  ports:
    - name: grpc
      port: 7420
      # Meshes and load balancers must pass the TLS through, since workers pin the certificate.
      appProtocol: tcp
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
  namespace: tripfleet
spec:
  serviceName: coordinator
  replicas: 1 # A second would have a store and an identity of its own.
  selector:
    matchLabels:
      app.kubernetes.io/name: tripfleet-coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tripfleet-coordinator
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # By default every start would open the private files to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: coordinator
          image: IMAGE
          command:
            - tripfleet
            - coordinator
            - --listen=0.0.0.0:7420
            - --advertise=coordinator.tripfleet.svc:7420
          env:
            # The state folder is /data/tripfleet, for the probes and `kubectl exec` too.
            - name: XDG_STATE_HOME
              value: /data
            - name: NVIDIA_VISIBLE_DEVICES
              value: void
          ports:
            - name: grpc
              containerPort: 7420
          # The kubelet's own gRPC probe speaks plain text, and this port only TLS. `ping` makes the
          # same grpc.health.v1 check over TLS.
          startupProbe:
            exec: &health
              command: [tripfleet, ping, --address=127.0.0.1:7420]
            periodSeconds: 2
            timeoutSeconds: 10
            failureThreshold: 150
          readinessProbe:
            exec: *health
            periodSeconds: 10
            timeoutSeconds: 10
          livenessProbe:
            exec: *health
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 4
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
            limits:
              memory: 4Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
            - name: tmp # For SQLite's temporary files.
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
