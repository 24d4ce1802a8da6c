"""Settings, from the environment. docs/deploying.md lists the variables."""

import os
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from config.data_folder import last_address, open_data_folder, secret_key
from config.logs import is_no_health_check, without_paths

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = open_data_folder(BASE_DIR)

DEBUG = env.bool("FLAGDESK_DEBUG", False)
SECRET_KEY = env.str("FLAGDESK_SECRET_KEY", "") or secret_key(DATA_DIR)
SITE_URL = (env.str("FLAGDESK_URL", "") or last_address(DATA_DIR)).rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https://")
PROXIES = env.int("FLAGDESK_PROXIES", 0)
if PROXIES and SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
# HSTS for subdomains, and preloading it, are for the owner of the whole domain to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
METRICS_TOKEN = env.str("FLAGDESK_METRICS_TOKEN", "")
# "host:port" pairs that Flagdesk may call although they are on a private network.
PRIVATE_HOSTS = env.list("FLAGDESK_PRIVATE_HOSTS", default=[])
# OpenSSL reads this by itself, for mail and Redis. Requests has to be told.
CA_FILE = env.str("SSL_CERT_FILE", "")
if CA_FILE:
    os.environ.setdefault("REQUESTS_CA_BUNDLE", CA_FILE)
REQUESTS_A_MINUTE = env.int("FLAGDESK_REQUESTS_A_MINUTE", 30_000)
# Hub models or folders that admins may fine-tune, beside the built-in ones.
ENCODERS = env.list("FLAGDESK_ENCODERS", default=[])

INSTALLED_APPS = [
    "annotate",
    "moderation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "moderation.web.middleware.ShowRefusals",
    "moderation.web.once.ActOnce",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "moderation.templatetags.forms",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "moderation.web.renderer.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CSRF_FAILURE_VIEW = "moderation.web.errors.expired_form"
# For community users' pages. Moderators' are in English.
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Spanish")]
LOCALE_PATHS = [BASE_DIR / "templates" / "locale"]
TIME_ZONE = env.str("FLAGDESK_TIME_ZONE", "UTC")

if env.str("DATABASE_URL", ""):
    # A server-side cursor would not survive PgBouncer's pooling.
    _options = {"CONN_HEALTH_CHECKS": True, "DISABLE_SERVER_SIDE_CURSORS": True}
    DATABASES = {"default": env.db_url("DATABASE_URL") | _options}
    STORAGES = {
        "default": {"BACKEND": "moderation.models.stored_file.DatabaseStorage"},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "flagdesk.sqlite3",
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            },
        }
    }
    # Or each sweep would open the file and parse its schema again. This connection cannot be lost.
    CELERY_DB_REUSE_MAX = 10_000
DATABASES["default"]["CONN_MAX_AGE"] = 600
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# On SQLite, model files are kept here, through Django's storage API. Nothing serves them.
MEDIA_ROOT = DATA_DIR / "files"
STATIC_URL = "static/"
STATICFILES_DIRS = [BASE_DIR / "templates" / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "moderation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3600
CACHES = {
    # Wrong tries and used codes are counted here, so every process must share it.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "moderation_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "this process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
ACCOUNT_ADAPTER = "moderation.accounts.adapters.AccountAdapter"
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(SITE_URL).scheme
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Flagdesk: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_FORMS = {"reset_password": "moderation.accounts.forms.ResetPasswordForm"}
ACCOUNT_RATE_LIMITS = {"login_failed": "10/15m/key", "reset_password": "20/15m/ip,3/15m/key"}
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_SESSION_REMEMBER = True
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_FORMS = {"deactivate_totp": "moderation.accounts.forms.TurnOffTwoFactorForm"}
MFA_TOTP_ISSUER = "Flagdesk"
MFA_TOTP_TOLERANCE = 1

OIDC_ISSUER = env.str("FLAGDESK_OIDC_ISSUER", "").rstrip("/")
OIDC_NAME = env.str("FLAGDESK_OIDC_NAME", "single sign-on")
SOCIALACCOUNT_ADAPTER = "moderation.accounts.adapters.SingleSignOnAdapter"
if OIDC_ISSUER:
    _provider = {
        "provider_id": OIDC_ISSUER,
        "name": OIDC_NAME,
        "client_id": env.str("FLAGDESK_OIDC_CLIENT_ID"),
        "secret": env.str("FLAGDESK_OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": f"{OIDC_ISSUER}/.well-known/openid-configuration",
            "oauth_pkce_enabled": True,
        },
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider]}}

SECURE_CSP: dict[str, list[str]] = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
    "object-src": [CSP.NONE],
}
# A full batch of comments, and a form with every variant of a wave.
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 6000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["moderation.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "moderation.api.errors.answer_error",
    "NUM_PROXIES": PROXIES,
    # An error may quote half a surrogate pair, which UTF-8 cannot carry.
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Flagdesk",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object]
if redis_url := env.str("REDIS_URL", ""):
    CELERY_BROKER_URL = redis_url
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 1,
        "socket_timeout": 2,
        "max_retries": 0,
    }
    if redis_url.startswith("rediss://") and "ssl_cert_reqs" not in redis_url:
        # Kombu would check nothing.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "config.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "broker"), "polling_interval": 0.25}
# A message only wakes a worker, so a request never waits to send one again.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

vars().update(env.email_url("EMAIL_URL", "dummymail://"))
CAN_SEND_EMAIL = bool(env.str("EMAIL_URL", ""))
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.str("FLAGDESK_FROM_EMAIL", "flagdesk@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "config.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "filters": [is_no_health_check, without_paths],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "ml": {"level": "INFO"},
        # It would quote the path that a stranger sent.
        "django": {"level": "ERROR", "handlers": []},
    },
}
