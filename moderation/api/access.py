"""Who may call what: a platform with its community's key, or a person with their token."""

from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotFound, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from moderation.api.throttle import PerKey
from moderation.models import ApiKey, Community, Member, PersonalToken
from moderation.models.credential import Credential, digest
from moderation.web.access import may_ask


class Bearer(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Any, Credential]:
        found: Credential | None
        if key.startswith(PersonalToken.PREFIX):
            found = PersonalToken.objects.filter(digest=digest(key), user__is_active=True).first()
        else:
            keys = ApiKey.objects.select_related("community").exclude(expires_at__lt=timezone.now())
            found = keys.filter(digest=digest(key)).first()
        if not found:
            raise AuthenticationFailed("This key or token is not valid.")
        return None, found


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = Bearer
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasKey(BasePermission):
    message = "This call needs a community's API key that is not limited to scoring."

    def has_permission(self, request: Request, view: Any) -> bool:
        key = request.auth
        return isinstance(key, ApiKey) and (
            not key.scoring_only or view.is_scoring or (view.is_suggesting and key.suggests)
        )


class HasToken(BasePermission):
    message = "This call needs a moderator's personal token."

    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, PersonalToken)


class PlatformView(APIView):
    authentication_classes = [Bearer]
    permission_classes = [HasKey]
    throttle_classes = [PerKey]
    is_scoring = is_suggesting = False

    @property
    def key(self) -> ApiKey:
        assert isinstance(self.request.auth, ApiKey)
        return self.request.auth

    @property
    def community(self) -> Community:
        return self.key.community


class ModeratorView(APIView):
    authentication_classes = [Bearer]
    permission_classes = [HasToken]
    throttle_classes = [PerKey]

    def membership(self, **community: object) -> Member:
        """Return the caller's membership of the community, or raise NotFound."""
        assert isinstance(self.request.auth, PersonalToken)
        members = Member.objects.select_related("community", "user")
        try:
            member = members.get(user=self.request.auth.user_id, **community)
        except Member.DoesNotExist:
            raise NotFound from None
        if not may_ask(member, self.request):
            raise PermissionDenied("Your role is read-only.")
        return member
