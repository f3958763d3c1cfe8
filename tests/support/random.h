#pragma once

#include <QRandomGenerator>
#include <QStringList>

#include <functional>

namespace gpuperch::test {

/// The source of a property test's cases.
class Random
{
public:
    explicit Random(quint32 seed) : m_generator(seed) {}

    [[nodiscard]] int below(qsizetype limit) { return m_generator.bounded(static_cast<int>(limit)); }
    [[nodiscard]] bool flip() { return below(2) == 0; }
    [[nodiscard]] QString oneOf(const QStringList &choices) { return choices[below(choices.size())]; }
    /// Made of the pieces that shells, YAML and Kubernetes give a meaning to.
    [[nodiscard]] QString awkwardText();

private:
    QRandomGenerator m_generator;
};

/// Checks a property with the seeds from 1 to `count`, and names the first that fails.
void forSeeds(quint32 count, const std::function<void(Random &)> &property);

} // namespace gpuperch::test
