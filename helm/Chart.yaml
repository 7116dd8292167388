apiVersion: v2
name: bobbin
description: A Kafka-driven job gateway for Hadoop
type: application
version: 0.1.0
appVersion: 0.1.0
