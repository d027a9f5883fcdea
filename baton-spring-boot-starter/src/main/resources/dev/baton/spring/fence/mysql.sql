-- One row for each recently used lock: the SHA-256 of its name in UTF-8, and the highest token that wrote under it.
CREATE TABLE IF NOT EXISTS baton_fence (
    name_hash BINARY(32) NOT NULL PRIMARY KEY,
    token BIGINT NOT NULL
) ENGINE = InnoDB;
