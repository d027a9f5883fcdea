package dev.baton.spring.internal.method;

import dev.baton.LockException;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/**
 * Keeps a body's own exception in front. Spring commits after a checked exception, and if the commit guard vetoes
 * that commit, Spring throws the veto in the exception's place.
 */
public final class BodyFailure {

    private static final String ATTRIBUTE = BodyFailure.class.getName();

    /** Advice for the inside of the transaction. */
    static final MethodInterceptor RECORDER = invocation -> {
        try {
            return invocation.proceed();
        } catch (Throwable failure) {
            ((ProxyMethodInvocation) invocation).setUserAttribute(ATTRIBUTE, failure);
            throw failure;
        }
    };

    private BodyFailure() {}

    /** Runs the rest of the call, from the outside of the transaction. */
    public static @Nullable Object proceed(MethodInvocation invocation) throws Throwable {
        try {
            return invocation.proceed();
        } catch (LockException veto) {
            ProxyMethodInvocation call = (ProxyMethodInvocation) invocation;
            if (call.getUserAttribute(ATTRIBUTE) instanceof Throwable failure && !(failure instanceof LockException)) {
                call.setUserAttribute(ATTRIBUTE, null);
                failure.addSuppressed(veto);
                throw failure;
            }
            throw veto;
        }
    }
}
