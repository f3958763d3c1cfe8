#pragma once

#include <QMap>
#include <QObject>
#include <QStringList>

namespace gpuperch {

/// The logins that are taking a while, as one in the browser does. Lives on the main thread.
class LoginActivity : public QObject
{
    Q_OBJECT

public:
    /// Plain text, perhaps of several lines: what is being waited for, and what it has said. Empty if nothing is.
    [[nodiscard]] QString text() const { return m_texts.values().join(u'\n'); }
    void cancel() { emit cancelled(); }

    /// For the back end. An empty text says that `login` is over.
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
