"""Sends a word count and prints its result. Needs confluent-kafka (Debian: python3-confluent-kafka)."""
import json
import os
import sys
import uuid

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

if len(sys.argv) != 3:
    sys.exit("Usage: wordcount.py INPUT OUTPUT")
kafka = {"bootstrap.servers": os.environ.get("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:9092")}
request_id = f"python-{uuid.uuid4()}"
request = {"type": "wordcount", "requestId": request_id, "inputPaths": [sys.argv[1]], "outputPath": sys.argv[2], "top": 3}

# Find the end of the results before sending, so that a quick job's result cannot be missed.
consumer = Consumer({**kafka, "group.id": request_id, "enable.auto.commit": False, "isolation.level": "read_committed"})
topic = consumer.list_topics("bobbin.results", timeout=30).topics["bobbin.results"]
partitions = [TopicPartition(topic.topic, number) for number in topic.partitions]
for partition in partitions:
    _, partition.offset = consumer.get_watermark_offsets(partition, timeout=30)
consumer.assign(partitions)


def raise_if(error, _message=None):
    if error:
        raise KafkaException(error)


producer = Producer(kafka)
producer.produce("bobbin.requests", json.dumps(request), on_delivery=raise_if)
producer.flush()

# Matched by requestId, because a rejection has a jobId of its own.
result = {}
while result.get("requestId") != request_id:
    if (message := consumer.poll(1)) is not None:
        raise_if(message.error())
        result = json.loads(message.value())
consumer.close()
print(json.dumps(result))
sys.exit(0 if result["status"] == "SUCCEEDED" else 1)
