-- The placeholders stand for the types in which databases differ; see dev.baton.campus.common.Schema.

create table payment (
    id        ${identity} primary key,
    reference varchar(100) not null unique,
    junior    varchar(100) not null,
    amount    bigint not null,
    state     varchar(20) not null
) ${options};
create index payment_by_junior on payment (junior, id desc);
create index payment_by_junior_and_state on payment (junior, state, id desc);

create table mentoring (
    id                 ${identity} primary key,
    status             varchar(20) not null,
    payment_id         bigint not null unique,
    junior             varchar(100) not null,
    senior             varchar(100) not null,
    topic              varchar(100) not null,
    question           varchar(2000) not null,
    first_time         ${instant} not null,
    second_time        ${instant} not null,
    third_time         ${instant} not null,
    created_at         ${instant} not null,
    starts_at          ${instant},
    finish_message_due ${instant},
    reason             varchar(500),
    foreign key (payment_id) references payment (id)
) ${options};
create index mentoring_by_junior on mentoring (junior, id desc);
create index mentoring_by_senior on mentoring (senior, id desc);
create index mentoring_by_creation on mentoring (status, created_at, id);
create index mentoring_by_start on mentoring (status, starts_at, id);
create index mentoring_by_finish_message on mentoring (finish_message_due, id);

create table ledger_entry (
    id         ${identity} primary key,
    payment_id bigint not null,
    kind       varchar(20) not null,
    party      varchar(100),
    amount     bigint not null,
    payable_on date,
    created_at ${instant} not null,
    unique (payment_id, kind),
    foreign key (payment_id) references payment (id)
) ${options};
create index ledger_by_party on ledger_entry (party, id desc);
create index ledger_by_payout on ledger_entry (party, payable_on, amount);
