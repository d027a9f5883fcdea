package dev.baton.campus.ranking;

/** A project's place in a snapshot. Snapshots store these as JSON, so keep the components' names. */
record Standing(int rank, long projectId, Team team, String title, long given, long received) {}
