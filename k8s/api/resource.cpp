#include "k8s/api/resource.h"

#include "base/text.h"

#include <QUrl>

namespace gpuperch::k8s {
namespace {

QString encoded(const QString &text)
{
    return QString::fromLatin1(QUrl::toPercentEncoding(text));
}

// A name of "." or ".." would be resolved away, and address the collection or the namespace instead.
QString segment(const QString &name)
{
    return u'/' + (name == u"." || name == u".." ? name + "%20"_L1 : encoded(name));
}

} // namespace

QString Resource::path(const QString &nameSpace, const QString &name) const
{
    QString result = discoveryPath(QLatin1StringView(apiVersion));
    if (!nameSpace.isEmpty())
        result += "/namespaces"_L1 + segment(nameSpace);
    result += u'/' + QString::fromLatin1(plural);
    return name.isEmpty() ? result : result + segment(name);
}

QString Resource::labelled(const QString &nameSpace, const QString &selector) const
{
    return withQuery(path(nameSpace), "labelSelector", selector);
}

QString Resource::selected(const QString &nameSpace, const QString &fieldSelector) const
{
    return withQuery(path(nameSpace), "fieldSelector", fieldSelector);
}

QString Resource::named(const QString &nameSpace, const QString &name) const
{
    return selected(nameSpace, "metadata.name="_L1 + name);
}

Json Resource::object(Json fields) const
{
    fields["apiVersion"] = QLatin1StringView(apiVersion);
    fields["kind"] = QLatin1StringView(kind);
    return fields;
}

QString withQuery(const QString &path, const char *name, const QString &value)
{
    if (value.isEmpty())
        return path;
    return path + (path.contains(u'?') ? u'&' : u'?') + QLatin1StringView(name) + u'=' + encoded(value);
}

QString discoveryPath(const QString &apiVersion)
{
    if (!apiVersion.contains(u'/'))
        return "/api"_L1 + segment(apiVersion);
    return "/apis"_L1 + segment(apiVersion.section(u'/', 0, 0)) + segment(apiVersion.section(u'/', 1));
}

} // namespace gpuperch::k8s
