#include "k8s/utilisation/kubetelemetry.h"

#include "k8s/cache/cache.h"
#include "k8s/utilisation/sampler.h"

#include <QTimer>

namespace gpuperch::k8s {

class KubeTelemetry::Series : public QObject
{
    Q_OBJECT

public:
    /// Keeps a series going for as long as its parent lives.
    struct Share : QObject
    {
        Share(std::shared_ptr<Series> shared, QObject *owner) : QObject(owner), series(std::move(shared)) {}

        const std::shared_ptr<Series> series;
    };

    std::optional<Utilisation> latest;

signals:
    void changed();
};

void KubeTelemetry::watchUtilisation(const QString &nameSpace, QObject *owner,
                                     std::function<void(const Utilisation &)> show)
{
    std::shared_ptr<Series> series = m_series.value(nameSpace).lock();
    if (!series) {
        m_series.insert(nameSpace, series = std::make_shared<Series>());
        m_cache.worker().run<Utilisation>(std::make_unique<Sampler>(m_cache.reader(), nameSpace), series.get(),
                                          [weak = std::weak_ptr(series)](const Utilisation &utilisation) {
                                              // Its last watcher may leave on hearing this.
                                              const std::shared_ptr<Series> kept = weak.lock();
                                              kept->latest = utilisation;
                                              emit kept->changed();
                                          });
    }
    auto *share = new Series::Share(series, owner);
    const auto showLatest = [share, show = std::move(show)] { show(share->series->latest.value_or(Utilisation())); };
    QObject::connect(series.get(), &Series::changed, share, showLatest);
    if (series->latest)
        QTimer::singleShot(0, share, showLatest);
}

} // namespace gpuperch::k8s

#include "kubetelemetry.moc"
