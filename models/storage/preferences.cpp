#include "models/storage/preferences.h"

#include "base/text.h"
#include "models/storage/settingsfile.h"

#include <QSettings>
#include <QUrl>

namespace gpuperch {
namespace {

// Context names contain slashes, which QSettings would take for groups.
QString contextKey(const QString &context, QLatin1StringView name)
{
    return "contexts/"_L1 + QString::fromLatin1(QUrl::toPercentEncoding(context)) + u'/' + name;
}

QString windowKey(int window, QLatin1StringView name)
{
    return window == 0 ? QString(name) : u"windows/%1/%2"_s.arg(window + 1).arg(name);
}

QStringList appearanceNames()
{
    return {u"system"_s, u"light"_s, u"dark"_s};
}

template <typename Tab>
QList<Tab> savedTabs(QSettings &settings, const QString &array)
{
    QList<Tab> tabs;
    const int count = settings.beginReadArray(array);
    for (int index = 0; index < count; ++index) {
        settings.setArrayIndex(index);
        if (!settings.contains("job"))
            break;
        tabs.append({{.nameSpace = settings.value("namespace").toString(),
                      .name = settings.value("job").toString(),
                      .kind = settings.value("kind").toString(),
                      .context = settings.value("context").toString()},
                     settings.value("port").toString().toUShort()});
    }
    settings.endArray();
    return tabs;
}

template <typename Tab>
void saveTabs(QSettings &settings, const QString &array, const QList<Tab> &tabs)
{
    settings.remove(array);
    settings.beginWriteArray(array);
    for (int index = 0; index < tabs.size(); ++index) {
        const auto &[job, port] = tabs[index];
        settings.setArrayIndex(index);
        settings.setValue("context", job.context);
        settings.setValue("namespace", job.nameSpace);
        settings.setValue("job", job.name);
        settings.setValue("port", int{port});
        if (!job.kind.isEmpty())
            settings.setValue("kind", job.kind);
    }
    settings.endArray();
}

} // namespace

Preferences::Preferences(QSettings &settings) : m_settings(settings)
{
    const int found = m_settings.value("version").toInt();
    if (found == 0 || (found < settingsFormat().version() && settingsFormat().migrate(m_settings, found)))
        m_settings.setValue("version", settingsFormat().version());
}

QString Preferences::kubeconfig() const
{
    return m_settings.value("kubeconfig").toString();
}

void Preferences::setKubeconfig(const QString &path)
{
    m_settings.setValue("kubeconfig", path);
}

QString Preferences::context() const
{
    return m_settings.value("context").toString();
}

void Preferences::setContext(const QString &context)
{
    m_settings.setValue("context", context);
}

QStringList Preferences::shownContexts() const
{
    return m_settings.value("shownContexts").toStringList();
}

void Preferences::setShownContexts(const QStringList &contexts)
{
    contexts.isEmpty() ? m_settings.remove("shownContexts") : m_settings.setValue("shownContexts", contexts);
}

QStringList Preferences::addedClusters() const
{
    return m_settings.value("addedClusters").toStringList();
}

void Preferences::setAddedClusters(const QStringList &contexts)
{
    m_settings.setValue("addedClusters", contexts);
}

std::optional<QString> Preferences::nameSpace(const QString &context) const
{
    const QVariant value = m_settings.value(contextKey(context, "namespace"_L1));
    return value.isValid() ? std::optional(value.toString()) : std::nullopt;
}

void Preferences::setNamespace(const QString &context, const QString &nameSpace)
{
    m_settings.setValue(contextKey(context, "namespace"_L1), nameSpace);
}

QStringList Preferences::typedNamespaces(const QString &context) const
{
    return m_settings.value(contextKey(context, "typedNamespaces"_L1)).toStringList();
}

void Preferences::addTypedNamespace(const QString &context, const QString &nameSpace)
{
    if (const QStringList known = typedNamespaces(context); !known.contains(nameSpace))
        m_settings.setValue(contextKey(context, "typedNamespaces"_L1), QStringList(known + QStringList{nameSpace}));
}

SavedTabs Preferences::tabs(int window) const
{
    SavedTabs tabs{savedTabs<SavedBoard>(m_settings, windowKey(window, "boards"_L1)),
                   savedTabs<SavedPort>(m_settings, windowKey(window, "ports"_L1))};
    const QStringList ofLaterWindow = m_settings.value(windowKey(window, "openLinks"_L1)).toStringList();
    for (const SavedLink &link : links()) {
        if (window == 0 ? link.isOpen : ofLaterWindow.contains(link.url))
            tabs.links.append(link.url);
    }
    return tabs;
}

void Preferences::setTabs(int window, const SavedTabs &tabs)
{
    saveTabs(m_settings, windowKey(window, "boards"_L1), tabs.boards);
    saveTabs(m_settings, windowKey(window, "ports"_L1), tabs.ports);
    if (window > 0) {
        m_settings.setValue(windowKey(window, "openLinks"_L1), tabs.links);
        return;
    }
    QList<SavedLink> all = links();
    for (SavedLink &link : all)
        link.isOpen = tabs.links.contains(link.url);
    setLinks(all);
}

QList<SavedLink> Preferences::links() const
{
    QList<SavedLink> links;
    const int count = m_settings.beginReadArray("links");
    for (int index = 0; index < count; ++index) {
        m_settings.setArrayIndex(index);
        if (!m_settings.contains("url"))
            break;
        links.append({m_settings.value("name").toString(), m_settings.value("url").toString(),
                      m_settings.value("open").toBool()});
    }
    m_settings.endArray();
    return links;
}

void Preferences::setLinks(const QList<SavedLink> &links)
{
    m_settings.remove("links");
    m_settings.beginWriteArray("links");
    for (int index = 0; index < links.size(); ++index) {
        m_settings.setArrayIndex(index);
        m_settings.setValue("name", links[index].name);
        m_settings.setValue("url", links[index].url);
        m_settings.setValue("open", links[index].isOpen);
    }
    m_settings.endArray();
}

Appearance Preferences::appearance() const
{
    return static_cast<Appearance>(
        std::max<qsizetype>(appearanceNames().indexOf(m_settings.value("appearance").toString()), 0));
}

void Preferences::setAppearance(Appearance appearance)
{
    m_settings.setValue("appearance", appearanceNames().at(static_cast<int>(appearance)));
}

bool Preferences::notifies() const
{
    return m_settings.value("notifications", true).toBool();
}

void Preferences::setNotifies(bool notifies)
{
    m_settings.setValue("notifications", notifies);
}

bool Preferences::alertsOfOthers() const
{
    return m_settings.value("alerts/others").toBool();
}

void Preferences::setAlertsOfOthers(bool isOn)
{
    m_settings.setValue("alerts/others", isOn);
}

bool Preferences::alertsOfNodes() const
{
    return m_settings.value("alerts/nodes").toBool();
}

void Preferences::setAlertsOfNodes(bool isOn)
{
    m_settings.setValue("alerts/nodes", isOn);
}

QByteArray Preferences::windowGeometry() const
{
    return m_settings.value("windowGeometry").toByteArray();
}

void Preferences::setWindowGeometry(const QByteArray &geometry)
{
    m_settings.setValue("windowGeometry", geometry);
}

QByteArray Preferences::layout(QLatin1StringView part) const
{
    return m_settings.value("layout/"_L1 + QString(part)).toByteArray();
}

void Preferences::setLayout(QLatin1StringView part, const QByteArray &state)
{
    m_settings.setValue("layout/"_L1 + QString(part), state);
}

QString Preferences::page() const
{
    return m_settings.value("page").toString();
}

void Preferences::setPage(const QString &id)
{
    m_settings.setValue("page", id);
}

int Preferences::zoomPercent() const
{
    return std::clamp(m_settings.value("zoom").toInt(), 100, 300);
}

void Preferences::setZoomPercent(int percent)
{
    m_settings.setValue("zoom", percent);
}

} // namespace gpuperch
