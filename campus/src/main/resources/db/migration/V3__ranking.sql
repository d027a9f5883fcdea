create table project (
    id          ${identity} primary key,
    term        int not null,
    team_number int not null,
    title       varchar(100) not null,
    week_of     date not null,
    given       bigint not null,
    received    bigint not null,
    unique (term, team_number)
) ${options};

create table snapshot (
    id         ${identity} primary key,
    created_at ${instant} not null,
    projects   int not null
) ${options};

-- Chunk n holds ranks 100n + 1 to 100n + 100, as a JSON array.
create table snapshot_chunk (
    snapshot_id bigint not null,
    chunk       int not null,
    standings   ${text} not null,
    primary key (snapshot_id, chunk),
    foreign key (snapshot_id) references snapshot (id) on delete cascade
) ${options};
