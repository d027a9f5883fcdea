campus:
  zone: Asia/Seoul
  webhook:
    url: "" # Until it is set, messages wait in the database.
    timeout: 5s
    retry-every: 5s
  jobs: # Cron expressions in campus.zone; "-" turns a job off.
    auto-cancel: "0 0 0 * * *"
    auto-done: "0 0 0 * * *"
    finish-message: "0 */10 * * * *"
    refresh-ranking: "0 * * * * *"
    prune-ranking: "0 30 * * * *"
    min-hold: 30s
  ranking:
    fresh-for: 5m
    keep-for: 1d

baton:
  fence:
    enabled: true

spring:
  application:
    name: campus
  datasource:
    # Spring closes the database, after the last request; a commit is written at once.
    url: jdbc:h2:file:./campus-data/campus;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0
    hikari:
      transaction-isolation: TRANSACTION_READ_COMMITTED # The same on every database, and no gap locks on MariaDB.
      connection-timeout: 5000
  jpa:
    open-in-view: false
  jackson:
    deserialization:
      accept-float-as-int: false
    read:
      strict-duplicate-detection: true
  modulith:
    events:
      completion-mode: delete
      jdbc:
        schema-initialization:
          enabled: false
      staleness: # When a delivery counts as failed because its instance died.
        published: 1m
        processing: 1m
        resubmitted: 1m
  security:
    oauth2:
      resourceserver:
        jwt:
          authorities-claim-name: roles
          authority-prefix: ROLE_
  servlet:
    multipart:
      enabled: false
  mvc:
    formcontent:
      filter:
        enabled: false
  task:
    execution:
      pool:
        core-size: 4
    scheduling:
      pool:
        size: 6 # A long job delays no other.
  web:
    locale: en
    locale-resolver: fixed

server:
  tomcat:
    max-http-form-post-size: 64KB

springdoc:
  api-docs:
    enabled: true
  swagger-ui:
    enabled: true
