#pragma once

#include "models/domain/job.h"

#include <optional>

class QSettings;

namespace gpuperch {

enum class Appearance { System, Light, Dark };

struct SavedBoard
{
    JobRef job;
    quint16 localPort = 0;
};

struct SavedPort
{
    JobRef job;
    quint16 port = 0; ///< In the job.
};

/// A TensorBoard that is reached by its URL.
struct SavedLink
{
    QString name;
    QString url;
    bool isOpen = false; ///< In the first window.

    bool operator==(const SavedLink &) const = default;
};

/// The tabs that one window has open.
struct SavedTabs
{
    QList<SavedBoard> boards;
    QList<SavedPort> ports;
    QStringList links; ///< The URLs of SavedLinks.
};

/// What the window remembers between runs (docs/formats.md). It holds names, never credentials. The QSettings must
/// outlive it.
class Preferences
{
public:
    explicit Preferences(QSettings &settings);

    [[nodiscard]] QString kubeconfig() const;
    void setKubeconfig(const QString &path);
    [[nodiscard]] QString context() const;
    void setContext(const QString &context);

    /// Returns the contexts that are shown together while one of them is the current one.
    [[nodiscard]] QStringList shownContexts() const;
    void setShownContexts(const QStringList &contexts);

    /// Returns the contexts that are in no kubeconfig.
    [[nodiscard]] QStringList addedClusters() const;
    void setAddedClusters(const QStringList &contexts);

    /// Returns an empty string for all namespaces, and nullopt if none was chosen yet.
    [[nodiscard]] std::optional<QString> nameSpace(const QString &context) const;
    void setNamespace(const QString &context, const QString &nameSpace);
    /// Returns the namespaces that the user typed because the cluster would not list them.
    [[nodiscard]] QStringList typedNamespaces(const QString &context) const;
    void addTypedNamespace(const QString &context, const QString &nameSpace);

    /// `window` is a WindowSlot's number.
    [[nodiscard]] SavedTabs tabs(int window) const;
    void setTabs(int window, const SavedTabs &tabs);

    [[nodiscard]] QList<SavedLink> links() const;
    void setLinks(const QList<SavedLink> &links);

    [[nodiscard]] Appearance appearance() const;
    void setAppearance(Appearance appearance);
    [[nodiscard]] bool notifies() const;
    void setNotifies(bool notifies);
    /// Returns whether the alerts include the troubles of other people's jobs.
    [[nodiscard]] bool alertsOfOthers() const;
    void setAlertsOfOthers(bool isOn);
    [[nodiscard]] bool alertsOfNodes() const;
    void setAlertsOfNodes(bool isOn);

    [[nodiscard]] QByteArray windowGeometry() const;
    void setWindowGeometry(const QByteArray &geometry);
    /// Returns the state that a part of the window, such as a splitter, has saved.
    [[nodiscard]] QByteArray layout(QLatin1StringView part) const;
    void setLayout(QLatin1StringView part, const QByteArray &state);
    /// Returns the id of the page that was last shown.
    [[nodiscard]] QString page() const;
    void setPage(const QString &id);
    [[nodiscard]] int zoomPercent() const;
    void setZoomPercent(int percent);

private:
    QSettings &m_settings;
};

} // namespace gpuperch
