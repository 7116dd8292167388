<?xml version="1.0" encoding="UTF-8"?>
<!-- DuckDB as a peer in the word count benchmark. It is fetched only when that asks for it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.bobbin</groupId>
  <artifactId>benchmark-duckdb</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.4.4.0</version>
    </dependency>
  </dependencies>
</project>
