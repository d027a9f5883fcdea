<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>build-tests</artifactId>
  <description>Tests of the architecture, and of what a user gets from a clone and the README</description>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-spring-boot-starter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-redisson</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <!-- The outside builds run this build's Maven, with its settings. -->
            <outer.maven>${maven.home}</outer.maven>
            <outer.repository>${settings.localRepository}</outer.repository>
            <outer.settings>${session.request.userSettingsFile.path}</outer.settings>
            <outer.global-settings>${session.request.globalSettingsFile.path}</outer.global-settings>
            <outer.offline>offline=${session.offline}</outer.offline>
            <baton.version>${project.version}</baton.version>
            <boot.oldest>${oldest-spring-boot.version}</boot.oldest>
            <boot.newest>${spring-boot.version}</boot.newest>
            <h2.bindAddress>127.0.0.1</h2.bindAddress>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
