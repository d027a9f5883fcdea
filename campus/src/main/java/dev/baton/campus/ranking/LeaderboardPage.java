package dev.baton.campus.ranking;

import dev.baton.campus.common.Page;
import dev.baton.campus.common.Paging;
import jakarta.validation.Valid;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

@Page
class LeaderboardPage {

    private final SnapshotService snapshots;
    private final Leaderboard leaderboard;

    LeaderboardPage(SnapshotService snapshots, Leaderboard leaderboard) {
        this.snapshots = snapshots;
        this.leaderboard = leaderboard;
    }

    @GetMapping("/leaderboard")
    String current() {
        return "redirect:/leaderboard/" + snapshots.current().id();
    }

    @GetMapping("/leaderboard/{id}")
    String show(@PathVariable long id, @Valid Paging paging, Model model) {
        model.addAttribute("snapshot", snapshots.get(id)).addAttribute("listing", leaderboard.page(id, paging));
        return "leaderboard";
    }
}
