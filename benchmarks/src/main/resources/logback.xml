<configuration>
  <!-- Standard output is for the tables alone. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{24}: %message%n</pattern>
    </encoder>
  </appender>
  <!-- A contender's clients outlive its web server by a moment, which is no leak. -->
  <logger name="org.apache.catalina.loader" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
