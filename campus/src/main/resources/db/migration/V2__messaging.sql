create table inbox_entry (
    id           ${identity} primary key,
    recipient    varchar(100) not null,
    kind         varchar(20) not null,
    mentoring_id bigint not null,
    text         varchar(1000) not null,
    created_at   ${instant} not null
) ${options};
create index inbox_by_recipient on inbox_entry (recipient, id desc);

-- Spring Modulith's publication registry. A row lasts until its message has been delivered.
create table EVENT_PUBLICATION (
    id                     ${uuid} primary key,
    listener_id            varchar(512) not null,
    event_type             varchar(512) not null,
    serialized_event       ${text} not null,
    status                 varchar(20),
    publication_date       ${instant} not null,
    completion_date        ${instant},
    completion_attempts    int,
    last_resubmission_date ${instant}
) ${options};
create index event_publication_by_status on EVENT_PUBLICATION (status, publication_date);
