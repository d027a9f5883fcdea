package dev.baton.spring.internal.config;

import dev.baton.Baton;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.TransactionManager;

/**
 * Closes Baton after the executors, whose remaining tasks may need locks, and before the databases, which the bodies
 * that it waits for still use. Spring destroys a bean before those that it depends on.
 */
record ShutdownOrder(ConfigurableListableBeanFactory beans) implements SmartInitializingSingleton {

    @Override
    public void afterSingletonsInstantiated() {
        for (String baton : namesOf(Baton.class)) {
            namesOf(TransactionManager.class).forEach(manager -> beans.registerDependentBean(manager, baton));
            namesOf(DataSource.class).forEach(dataSource -> beans.registerDependentBean(dataSource, baton));
            Set<String> outlivingBaton = new HashSet<>();
            addDependencies(baton, outlivingBaton);
            for (String executor : namesOf(Executor.class)) {
                if (!outlivingBaton.contains(executor)) {
                    beans.registerDependentBean(baton, executor);
                }
            }
        }
    }

    private void addDependencies(String bean, Set<String> found) {
        for (String dependency : beans.getDependenciesForBean(bean)) {
            if (found.add(dependency)) {
                addDependencies(dependency, found);
            }
        }
    }

    private List<String> namesOf(Class<?> type) {
        return List.of(beans.getBeanNamesForType(type, false, false));
    }
}
