package dev.baton.spring.internal.lock;

import dev.baton.spring.DistributedLock;
import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.ReturnStyle;
import dev.baton.spring.internal.tx.TransactionRules;
import java.time.Duration;
import org.aopalliance.intercept.MethodInterceptor;

/** Builds the advice for one {@link DistributedLock} method. */
public final class LockAdvice {

    private LockAdvice() {}

    /** Checks the method, and returns the advice that suits the way in which its work ends. */
    public static MethodInterceptor of(
            AnnotatedMethod<DistributedLock> annotated, Duration defaultWait, TransactionRules rules) {
        ReturnStyle style = ReturnStyle.of(annotated);
        LockedMethod method = new LockedMethod(annotated, style, defaultWait);
        rules.requireGuardable(annotated, style);
        return switch (style) {
            case VALUE, ASYNC_FUTURE -> new BlockingAdvice(method, rules, style == ReturnStyle.ASYNC_FUTURE);
            case FUTURE -> new FutureAdvice(method, rules);
            case MONO, FLUX -> new ReactorAdvice(method, rules, style == ReturnStyle.MONO);
        };
    }
}
