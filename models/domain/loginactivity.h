#pragma once

#include <QMap>
#include <QObject>
#include <QStringList>

namespace gpuperch {

/// Tracks the logins that are taking a while, such as one in the browser. It lives on the main thread, and the
/// ClusterCatalog owns the one that the user sees.
class LoginActivity : public QObject
{
    Q_OBJECT

public:
    /// Returns plain text, perhaps several lines, on the pending logins and what they have said; empty if none waits.
    [[nodiscard]] QString text() const { return m_texts.values().join(u'\n'); }
    void cancel() { emit cancelled(); }

    /// Sets the text of a login; back ends call this. An empty text means that `login` is over.
    void report(const QObject *login, const QString &text)
    {
        if (m_texts.value(login) == text)
            return;
        if (text.isEmpty())
            m_texts.remove(login);
        else
            m_texts.insert(login, text);
        emit changed();
    }

signals:
    void changed();
    void cancelled();

private:
    QMap<const QObject *, QString> m_texts;
};

} // namespace gpuperch
