#nullable enable
using System;
using StandIn;

namespace UnityEngine
{
    public enum CameraClearFlags { SolidColor }
    public enum KeyCode { UpArrow, DownArrow, RightArrow, LeftArrow }
    public enum LightType { Directional }
    public enum PrimitiveType { Cube }
    public enum TextureFormat { RGB24 }
    public enum TextureWrapMode { Clamp }

    [AttributeUsage(AttributeTargets.Field)]
    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public class Object
    {
        public static void Destroy(Object obj) { }
    }

    public class Component : Object
    {
        private Transform? own;

        public Transform transform => own ??= new Transform();
    }

    public class MonoBehaviour : Component
    {
        public bool enabled { get; set; } = true;
    }

    public sealed class GameObject : Object
    {
        public GameObject(string name) { }

        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject("");

        public T AddComponent<T>() where T : Component => Activator.CreateInstance<T>();

        public T GetComponent<T>() => Activator.CreateInstance<T>();
    }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }
        public Vector3 forward => new Vector3(0, -1, 0);
    }

    public sealed class Camera : Component
    {
        public static Camera main { get; } = new Camera();

        public CameraClearFlags clearFlags { get; set; }
        public Color backgroundColor { get; set; }

        /// <summary>It looks straight down from the top left of the map, with one pixel to a unit.</summary>
        public Ray ScreenPointToRay(Vector3 pos) => new Ray(new Vector3(pos.x, 50, pos.y - Screen.height), transform.forward);
    }

    public sealed class Light : Component
    {
        public LightType type { get; set; }
    }

    public sealed class Mesh : Object { }

    public sealed class MeshFilter : Component
    {
        public Mesh sharedMesh { get; set; } = new Mesh();
    }

    public class Renderer : Component
    {
        public Material sharedMaterial { get; set; } = new Material(null!);
    }

    public class Material : Object
    {
        public Material(Material source) { }

        public Color color { get; set; }
        public bool enableInstancing { get; set; }
        public Texture? mainTexture { get; set; }
    }

    public class Texture : Object
    {
        public TextureWrapMode wrapMode { get; set; }
    }

    public sealed class Texture2D : Texture
    {
        private readonly int bytes;

        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain) => bytes = width * height * 3;

        public void LoadRawTextureData(byte[] data)
        {
            if (data.Length < bytes)
                throw new ArgumentException("too little data for the texture");
        }

        public void Apply() { }
    }

    public struct RenderParams
    {
        public RenderParams(Material mat) => material = mat;

        public Material material { get; set; }
    }

    public static class Graphics
    {
        public static void RenderMesh(in RenderParams rparams, Mesh mesh, int submeshIndex, Matrix4x4 objectToWorld) =>
            Engine.Meshes++;

        public static void RenderMeshInstanced<T>(
            in RenderParams rparams, Mesh mesh, int submeshIndex, T[] instanceData, int instanceCount = -1, int startInstance = 0)
            where T : unmanaged
        {
            if (!rparams.material.enableInstancing || instanceCount > 511 || startInstance + instanceCount > instanceData.Length)
                throw new InvalidOperationException("Unity would not draw these instances");
            Engine.Instances += instanceCount;
        }
    }

    public static class Application
    {
        public static string persistentDataPath => Engine.DataFolder;
        public static bool runInBackground { get; set; }
    }

    public static class Debug
    {
        public static void Log(object message) => Engine.Logged.Add($"{message}");
    }

    public static class Input
    {
        public static Vector3 mousePosition => default;

        public static bool GetKey(KeyCode key) => false;
    }

    public static class Screen
    {
        public static int height => 720;
    }

    public static class Time
    {
        public static float unscaledDeltaTime => 1 / 60f;
    }
}
