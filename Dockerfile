FROM python:3.14-slim

ENV PIP_NO_CACHE_DIR=1 \
    PYTHONUNBUFFERED=1 \
    FLAGDESK_DATA=/data \
    XDG_CACHE_HOME=/cache

RUN useradd --create-home --uid 1000 flagdesk \
    && install --directory --owner flagdesk --mode 700 /data /cache

# Dependencies first, so that a change of code does not install them again.
COPY requirements.txt /tmp/
RUN pip install --requirement /tmp/requirements.txt
RUN --mount=target=/source,rw pip install '/source[discord,neural]'

USER flagdesk
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["flagdesk"]
CMD ["serve", "--host", "0.0.0.0"]
