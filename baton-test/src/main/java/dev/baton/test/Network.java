package dev.baton.test;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a proxy and its links share. Its monitor guards the conditions and is notified when they change. */
final class Network {

    final Conditions commands = new Conditions();
    final Conditions subscribers = new Conditions();
    final Set<Link> links = ConcurrentHashMap.newKeySet();

    List<Link> linksUnder(List<Conditions> kinds) {
        return links.stream().filter(link -> kinds.contains(link.conditions())).toList();
    }
}
