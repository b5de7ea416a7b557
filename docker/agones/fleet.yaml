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
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          # Agones refuses a count above this, so keep it at the rooms times network.max_players.
          capacity: 64
      template:
        spec:
          # The drain, and time to tell the clients.
          terminationGracePeriodSeconds: 75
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
                - {name: RUBBLE_HTTP, value: "0.0.0.0:8080"}
              resources:
                requests: {cpu: 500m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
