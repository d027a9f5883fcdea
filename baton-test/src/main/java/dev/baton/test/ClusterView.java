package dev.baton.test;

import java.util.List;
import java.util.Optional;

/** What one node believes about the cluster: its reply to {@code CLUSTER NODES}. */
record ClusterView(List<Member> members) {

    static ClusterView of(RedisServer node) {
        return new ClusterView(
                node.command("CLUSTER", "NODES").lines().map(Member::parse).toList());
    }

    Optional<Member> ownerOf(int slot) {
        return members.stream().filter(member -> member.owns(slot)).findFirst();
    }

    Optional<Member> member(RedisServer node) {
        return members.stream().filter(member -> member.port == node.port()).findFirst();
    }

    /** Returns the roles and slots in a form that is equal on nodes that agree. */
    List<String> layout() {
        return members.stream()
                .map(member -> member.id + member.primaryId + member.slots)
                .sorted()
                .toList();
    }

    record Member(String id, int port, String flags, String primaryId, List<String> slots) {

        /** Reads {@code id ip:port@bus flags primary ping pong epoch link slot...}. */
        static Member parse(String line) {
            List<String> words = List.of(line.split(" "));
            String address = words.get(1);
            int port = Integer.parseInt(address.substring(address.indexOf(':') + 1, address.indexOf('@')));
            List<String> slots = words.stream()
                    .skip(8)
                    .filter(range -> !range.startsWith("[")) // a migration in progress
                    .toList();
            return new Member(words.get(0), port, words.get(2), words.get(3), slots);
        }

        boolean isSound() {
            return !flags.contains("fail") && !flags.contains("handshake");
        }

        private boolean owns(int slot) {
            return slots.stream().anyMatch(range -> {
                List<String> ends = List.of(range.split("-"));
                return Integer.parseInt(ends.get(0)) <= slot && slot <= Integer.parseInt(ends.get(ends.size() - 1));
            });
        }
    }
}
