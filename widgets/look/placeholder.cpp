#include "widgets/look/placeholder.h"

#include "widgets/look/controls.h"

#include <QProgressBar>

namespace gpuperch {

Placeholder::Placeholder(QWidget *figure)
    : m_title(makeParagraph({}, role::headline)),
      m_message(makeParagraph()),
      m_detail(makeParagraph({}, role::muted)),
      m_progress(new QProgressBar),
      m_offers(new OfferBar(Qt::AlignHCenter))
{
    for (QLabel *label : {m_title, m_message, m_detail})
        label->setAlignment(Qt::AlignHCenter);
    m_progress->setRange(0, 0);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(220);

    QVBoxLayout *content = column({nullptr, m_title, m_message, m_detail, m_progress, m_offers, nullptr}, 14);
    content->setAlignment(m_progress, Qt::AlignHCenter);
    if (figure)
        content->insertWidget(1, figure, 0, Qt::AlignHCenter);
    QWidget *body = fill(new QWidget, content);
    body->setMaximumWidth(580);
    QHBoxLayout *centred = row({nullptr, body, nullptr}, 0);
    centred->setStretchFactor(body, 1000);
    fill(this, centred, 16, 16);
}

void Placeholder::present(const Content &content)
{
    m_title->setText(content.title);
    m_message->setText(content.message);
    m_detail->setText(oneLine(content.detail));
    m_detail->setVisible(!content.detail.isEmpty());
    m_progress->setVisible(content.isBusy);
    m_offers->setOffers(content.offers, true);
}

} // namespace gpuperch
