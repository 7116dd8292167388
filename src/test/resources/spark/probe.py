"""A user's PySpark program. Its first argument says what to do."""
import json
import os
import sys
import time
import uuid

from pyspark import SparkContext, SparkFiles

what, *args = sys.argv[1:]

if what == "early":
    print("about to look", flush=True)
    {}["键"]

if what == "survive":
    import logging

    try:
        {}["cache"]
    except KeyError:
        logging.exception("carrying on")
    print("wrote 100 rows", flush=True)
    exec(args[0])

sc = SparkContext()

if what == "count":
    import single
    from packed import shout

    words = sc.textFile(args[0]).flatMap(str.split).map(lambda word: (shout(word) + single.MARK, 1))
    words.reduceByKey(lambda a, b: a + b, 1).map(lambda pair: "%s %d" % pair).saveAsTextFile(args[1])
    attached = sc.parallelize([0], 1).map(lambda _: open(SparkFiles.get("settings")).read()).first()
    print("attached:", attached, "user:", sc.sparkUser(), "secret:", os.environ.get("SERVICE_PASSWORD"))
    print("args:", json.dumps(args[2:], ensure_ascii=False, separators=(",", ":")))
elif what == "task":
    sc.parallelize(["a"], 1).map(lambda record: {}[record]).collect()
elif what == "wait":
    with open(os.path.join(args[0], "run-" + uuid.uuid4().hex), "w") as run:
        run.write(str(os.getpid()))
    print("waiting", flush=True)
    while not os.path.exists(os.path.join(args[0], "go-on")):
        time.sleep(0.1)
    print("went on")
