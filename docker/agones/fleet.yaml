# kubectl apply -f docker/agones/fleet.yaml -f docker/agones/autoscaler.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: rubble
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
        # The page and its WebSocket, for browsers.
        - name: web
          portPolicy: Dynamic
          containerPort: 8000
          protocol: TCP
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          # Before it is ready, the server sets this to the sum of its rooms' network.max_players.
          capacity: 64
      template:
        spec:
          # More than the drain and the 20 s that the server may take after it.
          terminationGracePeriodSeconds: 85
          containers:
            - name: server
              # Build docker/Dockerfile, push it to your registry, and name it here.
              image: rubble-server:latest
              imagePullPolicy: IfNotPresent
              env:
                - {name: RUBBLE_THREADS, value: "1"}
                - {name: RUBBLE_DRAIN, value: "60"}
                - {name: RUBBLE_EXIT_WHEN_EMPTY, value: "60"}
                - {name: RUBBLE_LOG_FORMAT, value: json}
                - {name: RUBBLE_WEB, value: ":8000"}
                # The sidecar shares the pod's ports, and needs 8080, 9357 and 9358.
                - {name: RUBBLE_HTTP, value: "0.0.0.0:7780"}
              resources:
                requests: {cpu: 500m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
