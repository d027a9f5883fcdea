package dev.baton.spring.internal.tx;

import dev.baton.spring.internal.method.AnnotatedMethod;
import dev.baton.spring.internal.method.ReturnStyle;
import dev.baton.spring.internal.method.StartUpChecks;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.TransactionManagementConfigurer;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.StringUtils;

/** Refuses annotated methods whose transactions the commit guard could not stop. */
final class DeclaredTransactions {

    private final StartUpChecks checks = new StartUpChecks();
    private final boolean fenced;

    DeclaredTransactions(boolean fenced) {
        this.fenced = fenced;
    }

    /** Checks a method once the transaction managers exist. */
    void add(AnnotatedMethod<?> method, ReturnStyle style) {
        checks.add(() -> {
            String problem = problemOf(method, style);
            if (problem != null) {
                throw method.cannotWork(problem, null);
            }
        });
    }

    void checkAll() {
        checks.runAll();
    }

    private @Nullable String problemOf(AnnotatedMethod<?> method, ReturnStyle style) {
        ListableBeanFactory beans = method.beans();
        TransactionAttribute transaction = attributeOf(method);
        if (style.isReactive()) {
            // Any part of the pipeline may use such a manager, and its commit cannot be vetoed.
            if (beans.getBeanNamesForType(ReactiveTransactionManager.class).length > 0) {
                return "the application has reactive transactions, whose commits cannot be guarded; use"
                        + " NamedLock.acquireAsync, and check the lease's token in the write";
            }
            return transaction == null ? null : "its transaction would commit before its publisher does any work";
        }
        TransactionManager declared = transaction == null ? null : managerOf(transaction, method);
        if (declared == null) {
            return null;
        }
        Object manager = Managers.unwrap(declared);
        String type = manager.getClass().getName();
        if (!Managers.isGuardable(manager)) {
            return "the commits of a " + type + " cannot be guarded; use a JDBC or JPA transaction manager";
        }
        return fenced && Managers.dataSource(manager) == null
                ? "baton.fence.enabled is on, but its " + type + " has no DataSource to keep the fence in"
                : null;
    }

    private static @Nullable TransactionAttribute attributeOf(AnnotatedMethod<?> method) {
        AnnotationTransactionAttributeSource source = new AnnotationTransactionAttributeSource(false);
        source.setEmbeddedValueResolver(new EmbeddedValueResolver(method.beans()));
        return source.getTransactionAttribute(method.method(), method.beanClass());
    }

    /** Chooses as {@code @Transactional} does. Where that finds none, the call fails by itself. */
    private static @Nullable TransactionManager managerOf(TransactionAttribute transaction, AnnotatedMethod<?> method) {
        ListableBeanFactory beans = method.beans();
        String qualifier = transaction.getQualifier();
        if (StringUtils.hasText(qualifier)) {
            return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, qualifier);
        }
        String onClass = BeanFactoryAnnotationUtils.getQualifierValue(method.beanClass());
        if (StringUtils.hasText(onClass)) {
            try {
                return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, onClass);
            } catch (NoSuchBeanDefinitionException e) {
                // The class's qualifier is then just its own name.
            }
        }
        TransactionManagementConfigurer configurer =
                beans.getBeanProvider(TransactionManagementConfigurer.class).getIfUnique();
        return configurer != null
                ? configurer.annotationDrivenTransactionManager()
                : beans.getBeanProvider(TransactionManager.class).getIfUnique();
    }
}
