<?xml version="1.0" encoding="UTF-8"?>
<!-- Spark as a peer in the word count benchmark. It is fetched only when that asks for it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.bobbin</groupId>
  <artifactId>benchmark-spark</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.0.2</version>
    </dependency>
  </dependencies>
</project>
