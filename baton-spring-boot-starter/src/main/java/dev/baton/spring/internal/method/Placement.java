package dev.baton.spring.internal.method;

import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Where advice goes in a proxy: directly beside its transaction.
 *
 * <p>An ordered advisor could not get there: Spring Retry's order is one below the transaction's, and applications
 * change both. So advice is inserted by position, which leaves security, {@code @Async} and {@code @Retryable} outside.
 */
public enum Placement {
    OUTSIDE_TRANSACTION,
    INSIDE_TRANSACTION;

    /** With no transaction, the advice goes last; or first if an interceptor ends the call, and would never reach it. */
    void insert(Advised proxy, AdvisedMethods methods, boolean implementedByAdvice) {
        Advisor[] advisors = proxy.getAdvisors();
        int position = 0;
        while (position < advisors.length && !(advisors[position].getAdvice() instanceof TransactionInterceptor)) {
            position++;
        }
        if (position == advisors.length) {
            position = implementedByAdvice ? afterOwnAdvice(advisors) : position;
        } else if (this == INSIDE_TRANSACTION) {
            position++;
        } else {
            proxy.addAdvisor(position + 1, new DefaultPointcutAdvisor(methods, BodyFailure.RECORDER));
            // Aspects in the transaction find their join point in a thread-local, and the body may change threads.
            proxy.addAdvisor(position + 1, new DefaultPointcutAdvisor(methods, ExposeInvocationInterceptor.INSTANCE));
        }
        proxy.addAdvisor(position, new DefaultPointcutAdvisor(methods, methods.interceptor()));
    }

    private static int afterOwnAdvice(Advisor[] advisors) {
        int position = 0;
        while (position < advisors.length
                && advisors[position] instanceof PointcutAdvisor advisor
                && advisor.getPointcut() instanceof AdvisedMethods) {
            position++;
        }
        return position;
    }
}
