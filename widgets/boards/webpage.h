#pragma once

#include <QColor>
#include <QUrl>
#include <QtPlugin>

#include <functional>
#include <memory>

namespace gpuperch {

/// An untrusted web page, with a profile of its own that stores nothing. It reaches only the origin of its address.
class WebPage
{
public:
    struct Setup
    {
        QUrl url;
        QColor backdrop;        ///< It shows where the page paints nothing.
        QString startScript;    ///< It runs in each document before the document's own.
        QByteArray engineFlags; ///< Only the first page's count, since that starts the engine.
        QString proxyLogin;

        std::function<void(bool hasSucceeded)> onLoaded;
        std::function<void()> onCrashed;
        /// Called when the user follows an http or https link to another origin.
        std::function<void(const QUrl &)> onLinkFollowed;
        std::function<void(const QString &message)> onAlert;
        /// Returns where a download is to be saved, or an empty string if it is not.
        std::function<QString(const QString &suggestion)> chooseFile;
        std::function<void(const QString &file, const QString &fault)> onSavingFailed;
    };

    virtual ~WebPage() = default;

    /// Returns the view, which this page owns.
    [[nodiscard]] virtual QWidget *widget() const = 0;
    virtual void load() = 0;
    [[nodiscard]] virtual bool isLoading() const = 0;
    /// Runs `script` on the page's document, out of reach of the page's own scripts.
    virtual void run(const QString &script) = 0;
};

/// The interface of the plugin that is built from webengine/.
class WebEngine
{
public:
    virtual ~WebEngine() = default;

    [[nodiscard]] virtual std::unique_ptr<WebPage> open(const WebPage::Setup &setup) = 0;
};

} // namespace gpuperch

Q_DECLARE_INTERFACE(gpuperch::WebEngine, "local.gpuperch.WebEngine/1")
