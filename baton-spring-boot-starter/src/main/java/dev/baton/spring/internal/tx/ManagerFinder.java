package dev.baton.spring.internal.tx;

import dev.baton.spring.internal.method.FactoryAwarePostProcessor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.TransactionOperations;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/**
 * Puts every transaction manager in reach under guard. Spring Boot gives listeners only to the managers that it makes,
 * so this also finds those made with {@code new}: as beans, in templates, and in beans' fields.
 */
public final class ManagerFinder extends FactoryAwarePostProcessor implements SmartInitializingSingleton {

    public ManagerFinder() {
        super(LOWEST_PRECEDENCE); // Being ordered at all, it sees every bean that gets Baton's advice.
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        Object target = Managers.unwrap(bean);
        guard(target);
        ReflectionUtils.doWithFields(
                target.getClass(),
                field -> {
                    if (field.trySetAccessible()) {
                        guard(field.get(target));
                    }
                },
                ManagerFinder::mayHoldManager);
        return bean;
    }

    /** Covers the managers that were created before this post-processor, or belong to a parent context. */
    @Override
    public void afterSingletonsInstantiated() {
        List<Object> managers = new ArrayList<>();
        for (TransactionManager manager : beans().getBeanProvider(PlatformTransactionManager.class)) {
            guard(manager);
            managers.add(Managers.unwrap(manager));
        }
        beans().getBean(TransactionRules.class).start(managers);
    }

    private void guard(@Nullable Object candidate) {
        Object target = candidate == null ? null : Managers.unwrap(candidate);
        if (target instanceof TransactionTemplate template) {
            guard(template.getTransactionManager());
        } else if (target instanceof ConfigurableTransactionManager manager
                && target instanceof PlatformTransactionManager) {
            beans().getBean(TransactionRules.class).guard(manager);
        }
    }

    private static boolean mayHoldManager(Field field) {
        return !Modifier.isStatic(field.getModifiers())
                && (TransactionManager.class.isAssignableFrom(field.getType())
                        || TransactionOperations.class.isAssignableFrom(field.getType()));
    }
}
