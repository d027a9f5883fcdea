# Anyone who reaches this profile can sign in as anyone, so it listens on loopback only.
campus:
  demo:
    signing-key: a-public-key-for-the-demo-profile-only

server:
  address: 127.0.0.1
  servlet:
    session:
      tracking-modes: cookie
      cookie:
        name: campus-${server.port:8080} # Browsers share cookies between ports.
        same-site: lax

management:
  endpoints:
    web:
      exposure:
        include: health, metrics, baton
  endpoint:
    baton:
      access: unrestricted # Allows revoking.
