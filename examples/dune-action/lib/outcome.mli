(** A value, or the reason why there is none. *)

type 'a t = ('a, string) result [@@deriving show, eq]

(** What [let%bind] and [let%map] call. *)
module Let_syntax : sig
  val return : 'a -> 'a t
  val bind : 'a t -> f:('a -> 'b t) -> 'b t
  val map : 'a t -> f:('a -> 'b) -> 'b t
  val both : 'a t -> 'b t -> ('a * 'b) t
end
