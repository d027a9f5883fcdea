package dev.baton.campus.demo;

import dev.baton.campus.common.Page;
import dev.baton.campus.common.Viewer;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Profile;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Page
@Profile("demo")
class DemoPages {

    @GetMapping("/sign-in")
    String signIn(@RequestParam(required = false) @Nullable String error, Model model) {
        model.addAttribute("failed", error != null);
        return "sign-in";
    }

    @GetMapping("/")
    String home(HttpServletRequest request) {
        return Viewer.of(request).hasMentorings() ? "redirect:/mentorings" : "redirect:/leaderboard";
    }
}
