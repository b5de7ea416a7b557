# Keeps two servers ready beyond those that are allocated to matches.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: rubble
spec:
  fleetName: rubble
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 50
